format: 1
id: s3-ts@v1
libraries: ["@aws-sdk/client-s3", "@aws-sdk/lib-storage", multer-s3, minio]
technology: s3
types:
  V3: ["@aws-sdk/client-s3"]
  Client: [V3.S3(), aws-sdk.S3(), aws-sdk/clients/s3(), global.AWS.S3()]
  Read:
    - Client.{getObject,headObject,listObjects,listObjectsV2}
    - V3.{GetObjectCommand,HeadObjectCommand,ListObjectsCommand,ListObjectsV2Command}
  Write:
    - Client.{putObject,upload,copyObject,deleteObject,deleteObjects,createMultipartUpload,createPresignedPost}
    - V3.{PutObjectCommand,CopyObjectCommand,DeleteObjectCommand,DeleteObjectsCommand,CreateMultipartUploadCommand}
  Minio: [minio.Client()]
rules:
  - call: Read
    reads: {bucket: $0.Bucket|Client.$0.params.Bucket}
  - call: Write
    writes: {bucket: $0.Bucket|Client.$0.params.Bucket}
  - call: "@aws-sdk/lib-storage.Upload"
    writes: {bucket: $0.params.Bucket}
  - call: "@aws-sdk/s3-presigned-post.createPresignedPost"
    writes: {bucket: $1.Bucket}
  - call: multer-s3
    writes: {bucket: $0.bucket}
  - call: Minio.{getObject,fGetObject,statObject,listObjects,listObjectsV2,presignedGetObject}
    reads: {bucket: $0}
  - call: Minio.{putObject,fPutObject,copyObject,removeObject,removeObjects,presignedPutObject}
    writes: {bucket: $0}
